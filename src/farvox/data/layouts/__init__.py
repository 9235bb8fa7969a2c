"""One module a corpus, each with `recordings(roots)`. None is imported here: a job needs only its own."""
