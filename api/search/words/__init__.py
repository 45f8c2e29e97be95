"""Reading the words of a search: their syntax, their other spellings, and the facts that some of them name."""
