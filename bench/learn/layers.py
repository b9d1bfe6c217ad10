"""Small dense networks, and the GLSL files in shaders/weights that store them."""

import re
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional


def padded(size: int) -> int:
    """Tensor cores take sizes in multiples of eight."""
    return -(-size // 8) * 8


class Network(nn.Module):
    """Dense layers with ReLU between them.

    A seeded network has no bias in its first layer: the caller gives one for each row.
    A quiet one starts with outputs near 0.
    """

    def __init__(self, *sizes: int, seeded: bool = False, quiet: bool = False) -> None:
        super().__init__()
        self.seeded = seeded
        self.layers = nn.ModuleList(
            nn.Linear(sizes[i], sizes[i + 1], bias=not (seeded and i == 0)) for i in range(len(sizes) - 1)
        )
        for layer in self.layers:
            nn.init.normal_(layer.weight, std=layer.in_features**-0.5)
        if quiet:
            self.layers[-1].weight.data *= 0.05
            self.layers[-1].bias.data.zero_()

    def forward(self, values: Tensor, seed: Tensor | None = None) -> Tensor:
        dtype = torch.bfloat16 if values.is_cuda else torch.float32
        for index, layer in enumerate(self.layers):
            values = (values.relu() if index else values).to(dtype)
            more_in = padded(layer.in_features) - layer.in_features
            more_out = padded(layer.out_features) - layer.out_features
            weight = functional.pad(layer.weight, (0, more_in, 0, more_out)).to(dtype)
            values = functional.linear(functional.pad(values, (0, more_in)), weight)[
                ..., : layer.out_features
            ]
            values = values.float() + (seed if layer.bias is None else layer.bias)
        return values


def vectors(size: int) -> int:
    return -(-size // 4)


def literal(values: Tensor) -> str:
    numbers = values.tolist() + [0.0] * (4 - len(values))
    return "W(" + ",".join(f"{number:.4g}" for number in numbers) + ")"


def network_glsl(name: str, network: Network) -> list[str]:
    last = len(network.layers)
    parameters = [f"nvec4 v0[{vectors(network.layers[0].in_features)}]"]
    if network.seeded:
        parameters.append(f"nvec4 seed[{vectors(network.layers[0].out_features)}]")
    parameters.append(f"out nvec4 v{last}[{vectors(network.layers[-1].out_features)}]")
    lines = ["", f"void {name}({', '.join(parameters)})", "{"]
    for index, layer in enumerate(network.layers):
        source, target = f"v{index}", f"v{index + 1}"
        if index + 1 < last:
            lines.append(f"    nvec4 {target}[{vectors(layer.out_features)}];")
        for row in range(vectors(layer.out_features)):
            rows = slice(4 * row, 4 * row + 4)
            start = f"seed[{row}]" if layer.bias is None else literal(layer.bias[rows])
            terms = [
                f"{source}[{column // 4}].{'xyzw'[column % 4]}*{literal(layer.weight[rows, column])}"
                for column in range(layer.in_features)
            ]
            lines.append(f"    {target}[{row}] = {start}")
            lines += ["        + " + " + ".join(terms[i : i + 4]) for i in range(0, len(terms), 4)]
            lines[-1] += ";"
        if index + 1 < last:
            lines.append(f"    RELU({target});")
    return [*lines, "}"]


def save(model: nn.Module, prefix: str, path: Path) -> None:
    """Write each of the model's networks as a GLSL function."""
    lines = [
        "// Learned weights, written by `make weights` (bench/train.py). Do not edit.",
        "#define W nvec4",
    ]
    for name, network in model.named_children():
        assert isinstance(network, Network)
        lines += network_glsl(f"{prefix}_{name}", network)
    path.write_text("\n".join([*lines, "", "#undef W", ""]))


def load(model: nn.Module, path: Path) -> None:
    """Read back what save wrote."""
    literals = iter(re.findall(r"W\(([^)]*)\)", path.read_text()))

    def fill(target: Tensor) -> None:
        target.copy_(torch.tensor([float(number) for number in next(literals).split(",")][: len(target)]))

    with torch.no_grad():
        for layer in (module for module in model.modules() if isinstance(module, nn.Linear)):
            for row in range(0, layer.out_features, 4):
                if layer.bias is not None:
                    fill(layer.bias[row : row + 4])
                for column in range(layer.in_features):
                    fill(layer.weight[row : row + 4, column])
    if next(literals, None) is not None:
        raise ValueError(f"{path} holds a larger network than this model")
