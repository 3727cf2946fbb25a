"""From an MRS to each verb's slots, and from slots to annotated spans."""
