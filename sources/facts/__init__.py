"""Pure, versioned rules that turn a posting into public facts."""
