"""What a source's postings should be, written from the rules in docs/scans.md. It imports nothing of Ladder's."""

from dataclasses import dataclass, field

WINDOW, GRACE, KEEP = 30 * 24, 3 * 24, 7 * 24  # Hours.


@dataclass
class Posting:
    seen_at: float
    glimpsed_at: float  # By any walk at all, however broken.
    strikes: int = 0
    open: bool = True
    called_gone_at: list[float] = field(default_factory=list)


@dataclass
class Seen:
    """What the vendor said in one walk that read every page."""

    listed: set[str]
    unlisted: set[str]
    is_proven: bool
    still_there: set[str]
    called_gone: set[str]


@dataclass
class Model:
    zero_is_ambiguous: bool
    postings: dict[str, Posting] = field(default_factory=dict)
    tripped: set[str] = field(default_factory=set)  # The postings whose absence opened the current hold.
    held: set[str] = field(default_factory=set)
    kept: set[str] = field(default_factory=set)
    held_by_checks: bool = False
    asking: bool = False
    last_was_proven: bool = True
    kept_at: float | None = None
    generation: int = 0
    troubled_at: float = -1e9

    @property
    def open(self):
        return {key for key, posting in self.postings.items() if posting.open}

    def complete_scan(self, seen, now):
        """Apply a newest walk that read every page. Gives the state that the scan must end in."""
        before = self.open
        self.last_was_proven = seen.is_proven
        still_there = (seen.still_there - seen.listed) & before
        absent = before - seen.listed if seen.is_proven else before & seen.called_gone
        sighted = set(seen.listed)
        if not seen.is_proven:
            sighted |= still_there if self.held_by_checks else still_there - self.held
        for key in seen.listed | still_there:
            self.postings[key] = Posting(now, now)
        missing = (self.held - sighted) | absent
        if self.held and len(self.tripped - missing) < len(self.tripped & missing):
            self.asking |= bool(missing - self.held - self.tripped)
            self.held = missing
            return self.note_checks(seen, now)
        self.release()
        checked = absent | (sighted & before)
        zero = seen.is_proven and not seen.listed and not seen.unlisted and self.zero_is_ambiguous
        if absent and (zero or (len(checked) >= 4 and len(absent) > len(checked) / 2)):
            self.tripped = set(absent)
            self.held = set(absent)
            self.asking = True
            self.held_by_checks = not seen.is_proven
            return self.note_checks(seen, now)
        for key in absent - still_there:
            posting = self.postings[key]
            posting.strikes += key not in seen.unlisted
            posting.open = posting.strikes < 3 and key not in seen.unlisted
        return "committed"

    def note_checks(self, seen, now):
        if seen.listed or seen.still_there:  # Only then was a live posting beside them.
            for key in self.held & (seen.called_gone | seen.unlisted):
                self.postings[key].called_gone_at.append(now)
        return "quarantined"

    def proven_gone(self):
        """The held postings that direct checks may close."""
        times = {key: self.postings[key].called_gone_at for key in self.held - self.kept}
        return {key for key, at in times.items() if len(at) >= 3 and at[-1] - at[0] >= 48}

    def release(self):
        self.tripped, self.held, self.asking, self.kept_at = set(), set(), False, None
        self.kept = set()
        self.held_by_checks = False

    def close(self, keys):
        for key in keys:
            self.postings[key].open = False
        self.held, self.tripped = self.held - keys, self.tripped - keys
        if not self.held:
            self.release()

    def hold_again(self, keys, now):
        self.kept |= keys
        self.held_by_checks = self.held_by_checks if self.held else not self.last_was_proven
        for key in keys:
            self.postings[key].open = True
        self.held, self.tripped, self.asking, self.kept_at = self.held | keys, self.tripped | keys, True, now - KEEP

    def backstop_bounds(self, now):
        """The postings that the backstop must take, and those that it may."""
        may = {key for key in self.open if now - self.postings[key].seen_at >= WINDOW}
        must = {key for key in may if now - self.postings[key].glimpsed_at > WINDOW}
        return (must if now - self.troubled_at > GRACE else set()), may
