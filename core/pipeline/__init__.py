"""What the window, the command and the API all call."""
