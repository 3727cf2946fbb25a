"""From a clause to the rows of feature values that the learners see."""
