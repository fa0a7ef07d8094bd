"""Pictures: nothing overlaps, everything shows, and wrong input is named."""

import subprocess
import sys
import warnings
from base64 import b64decode
from io import BytesIO
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest
from graphs import SHARED, expected, needs_shared, random_graph
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from PIL import Image

import dsepnb as ds
from dsepnb import Graph, Path, draw
from dsepnb.drawing import palette
from dsepnb.drawing.display import png
from dsepnb.drawing.geometry import sample
from dsepnb.drawing.labels import families, label
from dsepnb.drawing.layout import arrange, layout
from dsepnb.drawing.panels import Picture, panels
from dsepnb.drawing.tables import Table

RUNNING = Graph("a -> b -> d -> e; a -> c -> d")
NAMES = [
    "$x$",
    "$\\frac{$",
    "<b>",
    'say "no"',
    "Курение",
    "a\nb",
    "long " * 20,
    "W" * 70,
    (0, 1),
    "",
]


def texts(figure):
    return [text.get_text() for ax in figure.axes for text in ax.texts]


def colours(figure):
    return {to_hex(patch.get_edgecolor()) for patch in figure.axes[0].patches}


def assert_text_is_apart_and_inside(figure):
    FigureCanvasAgg(figure).draw()
    boxes = [t.get_window_extent() for ax in figure.axes for t in ax.texts if t.get_text()]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)


def assert_boxes_are_apart(arranged):
    for first, second in combinations(arranged.boxes.values(), 2):
        offset, reach = first.centre - second.centre, first.half + second.half
        assert abs(offset.real) > reach.real or abs(offset.imag) > reach.imag


def assert_edges_avoid_vertices(arranged):
    for (first, _, second), route in arranged.routes.items():
        points = sample([complex(*point) for point in route], 25).tolist()
        assert abs(arranged.boxes[first].distance(points[0])) < 1
        assert abs(arranged.boxes[second].distance(points[-1])) < 1
        for vertex, box in arranged.boxes.items():
            if vertex not in (first, second):
                assert min(map(box.distance, points)) > -1, (first, second, vertex)


@pytest.mark.parametrize("seed", range(40))
def test_random_graphs(seed):
    G = random_graph(seed, size=3 + seed % 7, density=0.4, cyclic=seed % 2, bidirected=0.1)
    arranged = arrange(G)
    assert len(arranged.routes) == len(G.edges) + len(G.bidirected)
    assert_boxes_are_apart(arranged)
    assert_edges_avoid_vertices(arranged)
    if ds.is_acyclic(G):
        at = arranged.positions
        assert any(all(at[a][axis] < at[b][axis] for a, b in G.edges) for axis in (0, 1))


@pytest.mark.parametrize("seed", [130, 430, 590, 830, 1090, 1230, 1470])
def test_bidirected_edges_find_a_way_through_a_crowd(seed):
    size = 2 + seed % 22
    G = random_graph(seed, size, 2 / size, cyclic=seed % 3 == 0, bidirected=1.2 / size)
    assert_edges_avoid_vertices(arrange(G))


@needs_shared
@pytest.mark.parametrize("name", [name for name in expected() if not name.endswith(".gz")])
def test_real_files(name):
    G = ds.read_graph(SHARED / "graphs" / name)
    assert_edges_avoid_vertices(arrange(G))
    assert_text_is_apart_and_inside(draw(G))


@pytest.mark.parametrize(
    "G",
    [
        Graph(combinations(range(25), 2)),
        Graph(pairwise(range(200))),
        Graph((0, leaf) for leaf in range(1, 200)),
        Graph([], range(5), positions=dict.fromkeys(range(5), (0, 0))),
        Graph("a -> b -> c", positions={"a": (0, 0), "b": (1e-9, 0), "c": (1, 1)}),
        Graph("a -> b -> c -> d", positions={"a": (0, 0), "c": (0, 1e-300)}),
        Graph("a -> b -> c -> d", positions={"a": (0, 0), "b": (1, 0), "c": (2, 0), "d": (1e9, 0)}),
    ],
)
def test_awkward_shapes_keep_vertices_apart_in_a_picture_of_a_sane_size(G):
    arranged = arrange(G)
    assert_boxes_are_apart(arranged)
    assert np.ptp(list(arranged.positions.values()), axis=0).max() < 3000


def test_parallel_edges_take_different_routes():
    curves = arrange(Graph("a -> b -> a; a <-> b")).curves.values()
    middles = [sample(curve, 3)[1] for curve in curves]
    assert min(abs(first - second) for first, second in combinations(middles, 2)) > 10


def test_positions_grow_downward_and_may_be_partial():
    figure = draw(RUNNING, positions={"a": (0, 1), "e": (0, 0)})
    heights = {t.get_text(): t.get_window_extent().y0 for t in figure.axes[0].texts}
    assert heights["e"] > heights["a"] and len(heights) == 5


@pytest.mark.parametrize("G", [RUNNING, ds.examples.asia, ds.examples.feedback])
def test_a_layout_carries_over_to_other_graphs(G):
    assert arrange(ds.moral_graph(G), layout(G)).positions == layout(G)


def test_names_show_whole_as_text_inside_their_boxes(tmp_path):
    G = Graph(pairwise(NAMES))
    with warnings.catch_warnings(action="error"):
        figure = draw(G, title="$\\oops{$", notes={"<b>": "$_$"}, sets={"$^$": "<b>"})
        for suffix in "pdf", "svg", "png":
            figure.savefig(tmp_path / f"figure.{suffix}")
    assert_text_is_apart_and_inside(figure)
    ax = figure.axes[0]
    for (name, box), text in zip(arrange(G).boxes.items(), ax.texts, strict=False):
        assert "".join(text.get_text().split()) == "".join(str(name).split())
        extent = text.get_window_extent().transformed(ax.transData.inverted())
        assert abs(extent.width) < 2 * box.half.real and abs(extent.height) < 2 * box.half.imag


@pytest.mark.skipif(len(families("喫煙")) == 1, reason="no font with Chinese characters")
def test_another_font_is_found_without_warnings(caplog):
    with warnings.catch_warnings(action="error"):
        draw(Graph([("喫煙", "肺癌")]))._repr_mimebundle_()
    assert not caplog.records


def test_quick_lettering_puts_ink_where_matplotlib_would():
    figure = draw(Graph([], ["Sprinkler 1"]), legend=False)
    ax, canvas = figure.axes[0], FigureCanvasAgg(figure)
    ax.patches[0].set_visible(False)
    extents = []
    for parse_math in False, True:  # the second is left to matplotlib
        ax.texts[0].set_parse_math(parse_math)
        canvas.draw()
        ink = np.argwhere(np.asarray(canvas.buffer_rgba())[..., 0] < 128)
        extents.append([*ink.min(axis=0), *ink.max(axis=0)])
    assert extents[0] == pytest.approx(extents[1], abs=3)


def test_notes_and_legend_do_not_overlap_even_on_small_axes():
    figure = Figure((1.5, 1.5), dpi=300)
    notes = dict.fromkeys(RUNNING, "a fairly long note")
    assert draw(RUNNING, "b", "c", "a", notes=notes, ax=figure.add_subplot()) is figure
    assert_text_is_apart_and_inside(figure)
    assert texts(figure).count(label("a fairly long note", 16)) == 5


def test_panels_share_one_scale():
    figure, axes = panels(2)
    draw(Graph("p -> q"), ax=axes[0])
    draw(ds.examples.asia, ax=axes[1])
    assert_text_is_apart_and_inside(figure)
    small, large = (ax.texts[0].get_fontsize() for ax in axes)
    assert small == pytest.approx(large) and 10 < large < 12


def test_the_legend_names_what_is_highlighted():
    G = Graph("a [exposure]; c [outcome]; b [latent]; a -> b -> c")
    assert texts(draw(G))[3:] == ["exposure", "outcome", "latent"]
    assert texts(draw(G, given="a"))[3:] == ["outcome", "given", "latent"]
    assert texts(draw(G, "c", legend={"x": "treatment", "latent": ""}))[3:] == ["treatment"]
    assert texts(draw(G, legend=False))[3:] == texts(draw(RUNNING))[5:] == []


@pytest.mark.parametrize("G", [RUNNING, RUNNING.to_networkx(), ds.skeleton(RUNNING)])
def test_edge_highlights(G):
    highlights = {
        palette.PATH: {"path": Path(("b", "d", "c"), ("->", "<-"))},
        palette.CUT: {"cut": [("a", "b")]},
        palette.ADDED: {"added": [("c", "b")]},
    }
    for colour, options in highlights.items():
        assert colours(draw(G, legend=False, **options)) & highlights.keys() == {colour}


def test_an_added_line_is_drawn_once_whichever_way_it_is_named():
    once, twice = (
        sum(len(patch.get_path()) for patch in draw(RUNNING, added=added).axes[0].patches)
        for added in ([("b", "c")], [("b", "c"), ("c", "b"), frozenset("bc")])
    )
    assert once == twice


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": "bb"}, "nearest is 'b'"),
        ({"notes": {"z": "?"}}, "'z' is not a vertex"),
        ({"positions": {"z": (0, 0)}}, "'z' is not a vertex"),
        ({"positions": {"a": "left"}}, "two numbers"),
        ({"cut": [("b", "a")]}, "b -> a is not an edge"),
        ({"cut": ("a", "b")}, "list of pairs"),
        ({"path": Path(("a", "e"), ("->",))}, "a -> e is not an edge"),
        ({"sets": ["a"]}, "legend label"),
        ({"ax": [1, 2]}, "one matplotlib Axes"),
    ],
)
def test_wrong_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        draw(RUNNING, **options)


def test_a_path_may_be_text_or_vertices():
    pictures = {
        draw(RUNNING, path=path)._repr_mimebundle_()[0]["image/png"]
        for path in ("b -> d <- c", ["b", "d", "c"], [Path(("b", "d", "c"), ("->", "<-"))])
    }
    assert len(pictures) == 1


def test_too_large_to_draw():
    for G in nx.path_graph(2_001), Graph(combinations(range(101), 2)):
        with pytest.raises(ds.TooLargeError, match="draw a part"):
            draw(G)


@pytest.mark.parametrize("G", [RUNNING, Graph()])
def test_a_graph_displays_as_a_small_opaque_picture(G):
    data, metadata = G._repr_mimebundle_()
    raw = b64decode(data["image/png"])
    image = Image.open(BytesIO(raw)).convert("RGBA")
    assert image.getpixel((0, 0)) == (255, 255, 255, 255) and len(raw) < 12_000
    assert image.width == pytest.approx(2 * metadata["image/png"]["width"], abs=2)


def test_a_huge_graph_displays_as_text_without_loading_matplotlib():
    code = """
import sys, dsepnb
data, _ = dsepnb.Graph((v, v + 1) for v in range(10_000))._repr_mimebundle_()
assert list(data) == ["text/plain"] and "10,001 vertices" in data["text/plain"]
assert "matplotlib" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_tables_escape_their_text_and_say_what_they_leave_out():
    table = Table(["<i>"], [["$a$ <b>"]] * 205)
    html = table._repr_html_()
    assert "<b>" not in html and "<i>" not in html and "$a$" not in html
    assert "and 5 more rows" in html and repr(table).endswith("and 5 more rows")
    with pytest.raises(ValueError, match="needs 1 cells"):
        Table(["one"], [(1, 2)])


def test_a_name_is_quoted_only_beside_a_vertex_that_prints_alike():
    assert texts(draw(Graph([(1, "1"), ("1", "2")]))) == ["1", "'1'", "2"]


def test_the_axes_of_a_picture_still_have_ticks_when_asked():
    figure = draw(Graph("a -> b"))
    figure.axes[0].set_axis_on()
    figure.axes[0].set_xticks([0, 20, 40], ["p", "q", "r"])
    figure.savefig(BytesIO(), format="pdf")
    assert [text.get_text() for text in figure.axes[0].get_xticklabels()] == ["p", "q", "r"]
    assert len(figure.axes[0].get_yticklabels()) > 1


def test_a_notebook_shows_the_saved_picture_on_pure_white():
    plots = panels(2, size=(3, 2.5))[0]  # whole pixels, or matplotlib 3.9 may move a tick's label
    for figure in (draw(ds.examples.asia, "smoke", "dysp"), plots, Picture((1, 1))):
        saved, dpi = BytesIO(), figure.dpi
        figure.savefig(saved, format="png", dpi=192)
        exact = np.asarray(Image.open(saved).convert("RGB"), int)
        shown = np.asarray(Image.open(BytesIO(png(figure))).convert("RGB"), int)
        assert abs(shown - exact).mean() < 0.5 and figure.dpi == dpi
        assert (shown[(exact == 255).all(axis=2)] == 255).all()
