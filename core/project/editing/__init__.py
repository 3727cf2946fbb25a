"""What an edit is, and how it is laid over a sentence. Nothing here touches a file."""
