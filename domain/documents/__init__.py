"""Documents: their kinds and money, composing a target, and saving, holding, deleting and voiding."""
