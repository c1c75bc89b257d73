"""Companies, branches, number series and stock."""
