"""Separators, equivalence and adjustment, for each query, starting from vertex names. Every
library's graph is built beforehand. No peer lists minimal separators or finds a cheapest one, so
networkx is timed checking a fifth of the listed statements, and cutting a moral graph. ciflypy
checks adjustment sets with rule tables written here. pgmpy and pyAgrum test the back-door
criterion, which differs from the complete one, so their answers on adjustment are not compared.
The peers try subsets for a front door, so they get a small graph, and pgmpy's instruments are for a
direct effect.
"""

import random
import warnings
from functools import partial
from itertools import islice

import ciflypy
import networkx as nx
import pyagrum

import dsepnb as ds
from benchmarks.harness import Race, each
from benchmarks.inputs import bif_files, random_edges, shapes
from dsepnb import adjustment, implications

with warnings.catch_warnings(action="ignore"):
    from pgmpy.base import DAG
    from pgmpy.identification import Adjustment, Frontdoor
    from pgmpy.inference import CausalInference


def rules(*lines):
    return ciflypy.Ruletable("\n".join(["EDGES --> <--", *lines]), table_as_string=True)


UP = rules("SETS S, X", "START <-- AT S", "OUTPUT ...", "... | <-- | next not in X")
DOWN = rules("SETS S, X", "START --> AT S", "OUTPUT ...", "... | --> | next not in X")
BACK_DOOR = rules(
    "SETS X, C, W",
    "START <-- AT X",
    "OUTPUT ...",
    "--> | <-- | current in W",
    "... | --> | current not in W and (current not in X or next not in C)",
    "<-- | <-- | current not in W and (next not in X or current not in C)",
)


def cifly_adjusts(graph, index, x, y, given):
    x, y, given = index[x], index[y], [index[v] for v in given]
    leading = ciflypy.reach(graph, {"S": y, "X": x}, UP)
    causal = list(set(ciflypy.reach(graph, {"S": x, "X": []}, DOWN)).intersection(leading))
    if not set(given).isdisjoint(ciflypy.reach(graph, {"S": causal, "X": x}, DOWN)):
        return False
    return y not in ciflypy.reach(graph, {"X": x, "C": causal, "W": given}, BACK_DOOR)


def networkx_minimum(digraph, x, y):
    moral = nx.moral_graph(
        digraph.subgraph({x, y} | nx.ancestors(digraph, x) | nx.ancestors(digraph, y))
    )
    return nx.minimum_node_cut(moral, x, y) if nx.has_path(moral, x, y) else set()


def pairs_on(G, count):
    """Pairs (ancestor, descendant) that no edge joins, or else any two vertices."""
    rng, pairs = random.Random(0), []
    for y in rng.choices(G.vertices, k=20 * count):
        if len(pairs) < count and (far := ds.ancestors(G, y) - ds.parents(G, y) - {y}):
            pairs.append((rng.choice(G.in_order(far)), y))
    return pairs or [G.vertices[:2]]


def same_sizes(ours, theirs):
    return [len(W or ()) for W in ours] == [len(W or ()) for W in theirs]


def both_ways(feature, name, function, G, digraph, queries, peers, agree=None):
    """Race on a Graph against `peers`, and on a DiGraph against those that are built on one."""
    peers = {peer: partial(each, job, queries) for peer, job in peers.items()}
    race = partial(Race, workload=name, agree=agree, count=len(queries))
    yield race(feature, ours=partial(each, partial(function, G), queries), peers=peers)
    if peers := {peer: job for peer, job in peers.items() if peer in ("networkx", "pgmpy")}:
        ours = partial(each, partial(function, digraph), queries)
        yield race(f"{feature}, DiGraph", ours=ours, peers=peers)


def peer_graphs(G):
    pgm, agrum = DAG(G.edges), pyagrum.BayesNet()
    pgm.add_nodes_from(G.vertices)
    for number in range(len(G)):
        agrum.add(f"v{number}", 2)
    agrum.addArcs([(G.index[tail], G.index[head]) for tail, head in G.edges])
    return pgm, agrum


def first_set(G, x, y):
    return next(ds.adjustment_sets(G, x, y), None)


def races_with_peers(name, G):
    digraph, (pgm, agrum), index = G.to_networkx(), peer_graphs(G), dict(G.index)
    pairs, dag, doors = pairs_on(G, 10), agrum.dag(), pyagrum.DoorCriteria
    race = partial(both_ways, name=name, G=G, digraph=digraph)
    equal = list.__eq__

    peers = {"networkx": partial(nx.find_minimal_d_separator, digraph)}
    one = implications.minimal_separator
    peers["pgmpy"] = pgm.minimal_dseparator
    yield from race("one minimal separator", function=one, queries=pairs, peers=peers)
    triples = [(x, y, set(W)) for x, y in pairs if (W := one(G, x, y)) is not None]
    peers = {"networkx": partial(nx.is_minimal_d_separator, digraph)}
    test = implications.is_minimal_separator
    yield from race(
        "is_minimal_separator", function=test, queries=triples, peers=peers, agree=equal
    )
    peers = {"networkx": partial(networkx_minimum, digraph)}
    least = ds.minimum_separator
    yield from race(
        "minimum_separator", function=least, queries=pairs, peers=peers, agree=same_sizes
    )

    peers = {
        "pgmpy": pgm.get_markov_blanket,
        "pyAgrum": lambda v: pyagrum.MarkovBlanket(agrum, index[v]).nodes(),
    }
    blanket, singles = implications.markov_blanket, [(y,) for _, y in pairs]
    yield from race("markov_blanket", function=blanket, queries=singles, peers=peers)
    peers = {"pgmpy": pgm.to_pdag, "pyAgrum": lambda: pyagrum.EssentialGraph(agrum)}
    yield from race("cpdag", function=ds.cpdag, queries=[()], peers=peers)
    other = list(islice(implications.equivalent_dags(G), 2))[-1]
    other_pgm = peer_graphs(other)[0]
    peers = {"pgmpy": lambda _: pgm.is_iequivalent(other_pgm)}
    yield from race(
        "markov_equivalent", function=ds.markov_equivalent, queries=[(other,)], peers=peers
    )

    cifly = ciflypy.Graph({"-->": [(index[a], index[b]) for a, b in G.edges]}, UP)
    triples = [(x, y, list(ds.parents(G, v) - {x})) for x, y in pairs for v in (x, y)]
    peers = {"ciflypy": partial(cifly_adjusts, cifly, index)}
    test = ds.is_adjustment_set
    yield from race("is_adjustment_set", function=test, queries=triples, peers=peers, agree=equal)
    peers = {
        "pyAgrum": lambda x, y, W: doors.satisfiesBackdoorCriterion(
            dag, index[x], index[y], [index[v] for v in W]
        )
    }
    yield from race("is_adjustment_set, back door", function=test, queries=triples, peers=peers)
    roles = {(x, y): pgm.with_role("exposures", x).with_role("outcomes", y) for x, y in pairs}
    peers = {"pgmpy": lambda x, y: Adjustment("minimal").identify(roles[x, y])}
    if len(G) < 50:  # pyAgrum tries subsets
        peers["pyAgrum"] = lambda x, y: doors.firstBackdoor(dag, index[x], index[y])
    yield from race("first adjustment set", function=first_set, queries=pairs, peers=peers)


def listed(kind, G):
    return list(ds.implied_independencies(G, kind))


def statement_races(name, G):
    pgm = peer_graphs(G)[0]
    race = partial(both_ways, name=name, G=G, digraph=G.to_networkx(), queries=[()])
    peers = {"pgmpy": partial(pgm.local_independencies, list(G))}
    yield from race("local statements", function=partial(listed, "local"), peers=peers)
    if len(G) < 10:  # pgmpy takes minutes on 20 vertices
        peers = {"pgmpy": pgm.get_independencies}
        yield from race("a statement for each pair", function=partial(listed, "pairs"), peers=peers)


def front_door_races():
    G = ds.Graph("x -> a -> b -> y; x <- u -> y; c -> {a y}; d -> {x e}; b -> f", latent="u")
    (pgm, agrum), index = peer_graphs(G), G.index
    pgm.latents = {"u"}
    roles, dag = pgm.with_role("exposures", "x").with_role("outcomes", "y"), agrum.dag()
    peers = {
        "pgmpy": lambda x, y: Frontdoor().identify(roles),
        "pyAgrum": lambda x, y: pyagrum.DoorCriteria.firstFrontdoor(dag, index[x], index[y]),
    }
    race = partial(both_ways, name="9 vertices", G=G, digraph=G.to_networkx())
    yield from race("frontdoor_set", function=ds.frontdoor_set, queries=[("x", "y")], peers=peers)
    peers = {"pgmpy": CausalInference(pgm).get_conditional_ivs}
    yield from race("instruments", function=all_instruments, queries=[("x", "a")], peers=peers)


def all_instruments(G, x, y):
    return list(ds.instruments(G, x, y))


def races_alone(name, G):
    pairs = pairs_on(G, 1)
    jobs = {
        "one minimal separator": implications.minimal_separator,
        "minimum_separator": ds.minimum_separator,
        "markov_blanket": lambda G, _, y: implications.markov_blanket(G, y),
        "first 100 statements": lambda G, *_: list(islice(ds.implied_independencies(G), 100)),
    }
    if ds.is_acyclic(G):
        jobs["is_adjustment_set"] = ds.is_adjustment_set
        jobs["first adjustment set"] = first_set
        jobs["frontdoor_set"] = ds.frontdoor_set
        if len(G) < 20_000:  # one search for each vertex
            jobs["instruments"] = all_instruments
        jobs["first adjustment set, new Graph"] = lambda G, *ends: first_set(ds.Graph(G), *ends)
    if ds.is_acyclic(G) and not G.bidirected:
        jobs["cpdag"] = lambda G, *_: ds.cpdag(G)
        if all(x in ds.ancestors(G, y) for x, y in pairs):
            jobs["optimal_adjustment_set"] = adjustment.optimal_adjustment_set
    for feature, job in jobs.items():
        yield Race(feature, name, partial(each, partial(job, G), pairs), count=len(pairs))


def races():
    files = bif_files()
    if "alarm" in files:
        alarm = ds.read_graph(files["alarm"])
        fifth = [(x, y, set(W)) for x, y, W in ds.implied_independencies(alarm)][::5]
        peers = {"networkx": partial(each, partial(nx.is_d_separator, alarm.to_networkx()), fifth)}
        ours = partial(lambda G: list(ds.implied_independencies(G)), alarm)
        yield Race("list 1,560 statements, or check a fifth", "alarm", ours, peers, agree=None)
    for name in sorted(files.keys() & {"alarm", "munin"}):
        yield from races_with_peers(name, ds.read_graph(files[name]))
    yield from races_with_peers("sparse 500", ds.Graph(random_edges(500, "sparse")))
    for name in sorted(files.keys() & {"asia", "alarm", "munin"}):
        yield from statement_races(name, ds.read_graph(files[name]))
    yield from front_door_races()
    for size in 10_000, 100_000:
        for name, G in {
            f"deep {size:,}": ds.Graph(random_edges(size, "deep")),
            **shapes(size),
        }.items():
            yield from races_alone(name, G)
