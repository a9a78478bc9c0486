"""The data model: a document owns columns of integers, and everything else is a view of them."""
