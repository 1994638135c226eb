"""One small graph, written by hand in each format: rain → wet ← größe, wet → slip, and moon."""

import cdviz as cd

GRAPH = cd.DAG([("rain", "wet"), ("größe", "wet"), ("wet", "slip")], ["moon"])
NAMES = ["rain", "größe", "wet", "slip", "moon"]
FAMILIES = ["rain", "größe", "wet | rain, größe", "slip | wet", "moon"]

SAMPLES = {
    "g.bif": "network lawn {\n}\n// variable fake { }\n"
    + "".join(f"variable {v} {{\n  type discrete [ 2 ] {{ <5, a/b }};\n}}\n" for v in NAMES)
    + "".join(f"probability ( {family} ) {{\n  table 0.5, 0.5;\n}}\n" for family in FAMILIES),
    "javabayes.bif": 'network "lawn" { /* } */ }\n'
    + "".join(f'variable "{v}" {{ property "{{" ; }}\n' for v in NAMES)
    + 'probability ("wet" "rain" "größe") { }\nprobability ("slip" "wet") { }\n',
    "g.dsc": 'belief network "lawn"\n'
    + "".join(f'node {v} {{\n  type : discrete [ 2 ] = {{ "y", "n" }};\n}}\n' for v in NAMES)
    + "".join(f"probability ( {family} ) {{\n  0.5, 0.5;\n}}\n" for family in FAMILIES),
    "g.net": 'net\n{\n  about = "a } (b";\n}\n% node fake { }\n'
    + "".join(f'discrete node {v}\n{{\n  label = "x";\n  position = (1 2);\n}}\n' for v in NAMES)
    + "potential (wet | rain größe)\n{ data = (1 0); % }\n}\npotential (slip | wet) { }\n",
    "model.txt": "[wet|rain:größe][rain]\n[größe][slip|wet][moon]\n",
    "typed.txt": "# a lawn\nrain -> wet <- größe\nwet -> slip; moon\n",
    "dagitty.txt": 'Our model:\ndag {\nbb="0,0,1,1"\nmoon [u]\nrain [e,pos="1,-2"]\n'
    '{rain "größe"} -> wet [pos="3,3"] wet -> slip\n}\nThe end.\n',
    "legacy.txt": "rain E @1,-2\ngr%C3%B6%C3%9Fe 1 @0,0\nwet 1 @0,1\nslip O @1,1\nmoon U @2,2\n\n"
    "rain wet @3,3\ngr%C3%B6%C3%9Fe wet\nwet slip\n",
    "tetrad.txt": "Graph Nodes:\nrain,größe,wet,slip,(moon)\n\nGraph Edges:\n"
    "1. rain --> wet dd nl\n2. wet <-- größe\n3. wet --> slip\n\nAmbiguous triples:\n<a, b, c>\n",
    "g.dot": 'digraph lawn {\n  rankdir=LR;\n  node [shape=box];\n  {rain "größe"} -> wet:n;\n'
    "  slip -> wet [dir=back];\n  moon; // a -> b\n}\n",
    "g.gml": "graph[\n directed 1\n"
    + "".join(f' node [ id {i} label "{v}" ]\n' for i, v in enumerate(NAMES))
    + "".join(f" edge [ source {a} target {b} ]\n" for a, b in ["02", "12", "23"])
    + "]\n",
    "g.xml": '<?xml version="1.0"?>\n<graphml>\n<graph edgedefault="directed">\n'
    + "".join(f'<node id="{v}"/>\n' for v in NAMES)
    + "".join(f'<edge source="{a}" target="{b}"/>\n' for a, b in GRAPH.edges)
    + "</graph>\n</graphml>\n",
    "edges.csv": "Effect,Cause,Score\nwet,rain,1\nwet,größe,2\nslip,wet,1\n,moon,\n",
    "matrix.csv": ",rain,größe,wet,slip,moon\nrain,0,0,1,0,0\ngröße,0,0,1,0,0\nwet,0,0,0,1,0\n"
    "slip,0,0,0,0,0\nmoon,0,0,0,0,0\n",
}
