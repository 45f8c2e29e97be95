"""The many ways to ask about visas. As mere words, each would also find the jobs that say the opposite."""

import re

# These read tokens, which have lost their plurals and apostrophes: "doesn't offer visas" is "doesn t offer visa".
VISA = r"(?:(?:a )?(?:work )?visa|h1b|h 1b)"
SPONSOR = rf"(?:(?:{VISA} )?sponsor(?:ship|ed|ing)?(?: {VISA})?|visa support)"
NOT = r"(?:(?:(?:do|doe|will) )?not|(?:don|doesn|won) t|dont|doesnt|wont|cannot)"
GIVES = r"(?:offer|provide|offering|providing)"

SPONSORS = re.compile(rf"(?:(?:will|can|do|doe) )?(?:{GIVES} )?{SPONSOR}(?: (?:available|offered|provided))?|h1b|h 1b")
REFUSES = re.compile(rf"(?:no|without|{NOT}(?: {GIVES})?) {SPONSOR}")
# Someone who needs a visa also wants the jobs that say nothing, which are most of them.
MAY_SPONSOR = re.compile(
    rf"(?:{NOT} (?:refuse|refusing|rule out)(?: to)?|may|might) {SPONSOR}"
    rf"|(?:i )?need(?:ing)? (?:{SPONSOR}|{VISA})"
    r"|(?:for|open to) international student"
)
