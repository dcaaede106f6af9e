"""Compiles a day 20 rule to a circuit of three-input gates, each of them one GPU instruction.

The circuit is the rule's decision diagram. One gate gives any function of the last three cells, and
one more chooses between two branches by each earlier cell. Inverting a gate's input costs nothing,
so a branch and its inverse are built once. A random rule takes about 110 gates.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

CELLS = ("nw", "n", "ne", "w", "own", "e", "sw", "s", "se")  # From the rule's highest bit.


class Gate(NamedTuple):
    """A three-input logic gate. Its inputs and output are names of variables in the kernel."""

    output: str
    table: int  # Bit 4a + 2b + c is the output for the inputs (a, b, c).
    inputs: tuple[str, ...]


def gates(rule: Sequence[int]) -> list[Gate]:
    """Return a rule's gates in the order they run; the last gives the result. rule[0] must be 0."""
    built: dict[tuple[int, ...], Gate] = {}

    def wire(entries: Sequence[int]) -> str:
        """Return the name of a gate with this truth table, building it if need be.

        The gate's output is inverted if the table's first entry is 1.
        """
        key = tuple(entry ^ entries[0] for entry in entries)
        cells = CELLS[-(len(key).bit_length() - 1) :]
        off, on = key[: len(key) // 2], key[len(key) // 2 :]
        if len(cells) > 3 and off == on:
            return wire(off)
        if key not in built:
            outputs = key
            if len(cells) > 3:
                cells = (cells[0], wire(on), wire(off))
                outputs = tuple(b ^ on[0] if a else c for a, b, c in product((0, 1), repeat=3))
            table = sum(output << place for place, output in enumerate(outputs))
            built[key] = Gate(f"g{len(built)}", table, cells)
        return built[key].output

    wire(rule)
    return list(built.values())


def as_cuda(rule: Sequence[int]) -> str:
    """Return the CUDA source of the function `decide`, which day20_step.cu declares."""
    circuit = gates(rule)
    parameters = ", ".join(f"Word {cell}" for cell in CELLS)
    body = "".join(
        f"    const Word {output} = gate<{table}>({', '.join(inputs)});\n"
        for output, table, inputs in circuit
    )
    return f"INLINE Word decide({parameters}) {{\n{body}    return {circuit[-1].output};\n}}\n"
