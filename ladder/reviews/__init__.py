"""Review tasks: their models, and opening and closing them as their causes come and go."""
