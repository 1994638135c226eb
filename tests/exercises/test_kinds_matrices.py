import cdviz as cd


def test_solution_is_what_the_reader_makes_of_the_matrix_shown():
    conventions = set()
    for seed in range(200):
        question = cd.exercises.generate("read-a-matrix", seed, 1 + seed % 3)
        (table,) = question.figures
        text = "\n".join(",".join(map(str, row)) for row in [table.header, *table.rows])
        convention = "row-to-column" if "from its row" in question.prompt else "column-to-row"
        conventions.add(convention)
        arrows = cd.read_graph(text, convention=convention).directed
        assert question.check(arrows).correct
        assert not question.check([arc[::-1] for arc in arrows]).correct
    assert len(conventions) == 2
