"""What a source's postings should be, written from the rules in docs/scans.md. It imports nothing of Ladder's."""

from dataclasses import dataclass, field

WINDOW, GRACE, KEEP = 30 * 24, 3 * 24, 7 * 24  # Hours.


@dataclass
class Posting:
    seen_at: float
    glimpsed_at: float  # By any walk at all, however broken.
    strikes: int = 0
    open: bool = True


@dataclass
class Model:
    zero_is_ambiguous: bool
    postings: dict[str, Posting] = field(default_factory=dict)
    tripped: set[str] = field(default_factory=set)  # The postings whose absence opened the current hold.
    held: set[str] = field(default_factory=set)
    asking: bool = False
    kept_at: float | None = None
    generation: int = 0
    troubled_at: float = -1e9

    @property
    def open(self):
        return {key for key, posting in self.postings.items() if posting.open}

    def complete_scan(self, listed, unlisted, now):
        """Apply a whole, newest walk. Gives the state that the scan must end in."""
        before = self.open
        absent = before - listed
        for key in listed:
            self.postings[key] = Posting(now, now)
        back = self.tripped - absent
        if self.held and len(back) < len(self.tripped & absent):
            self.asking |= bool(absent - self.held - self.tripped)
            self.held = absent
            return "quarantined"
        self.release()
        zero = not listed and not unlisted and self.zero_is_ambiguous
        if absent and (zero or (len(before) >= 4 and len(absent) > len(before) / 2)):
            self.tripped, self.held, self.asking = set(absent), set(absent), True
            return "quarantined"
        for key in absent:
            posting = self.postings[key]
            posting.strikes += key not in unlisted
            posting.open = posting.strikes < 3 and key not in unlisted
        return "committed"

    def release(self):
        self.tripped, self.held, self.asking, self.kept_at = set(), set(), False, None

    def close(self, keys):
        for key in keys:
            self.postings[key].open = False
        self.held, self.tripped = self.held - keys, self.tripped - keys
        if not self.held:
            self.release()

    def hold_again(self, keys, now):
        for key in keys:
            self.postings[key].open = True
        self.held, self.tripped, self.asking, self.kept_at = self.held | keys, self.tripped | keys, True, now - KEEP

    def backstop_bounds(self, now):
        """The postings that the backstop must take, and those that it may."""
        may = {key for key in self.open if now - self.postings[key].seen_at >= WINDOW}
        must = {key for key in may if now - self.postings[key].glimpsed_at > WINDOW}
        return (must if now - self.troubled_at > GRACE else set()), may
