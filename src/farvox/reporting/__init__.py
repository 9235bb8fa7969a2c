"""Tables, figures and the page. Their settings come resolved, with labels and paths, from `farvox.study`."""
