"""What a submission would do: its run, without the writes."""
