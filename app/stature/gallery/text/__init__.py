"""What happened, in words for the screen, the terminal and reports."""
