"""Things to do with a mixture of DAGs: explore one, search one, and watch CADIM."""
