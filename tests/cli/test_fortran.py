"""The Fortran modules lay out their types as the C headers do."""

import re
import shutil
import subprocess

import pytest
from conftest import ROOT

C_NAMES = {"solverbench_library": "solverbench_plugin"}


def types_in(module):
    """Each interoperable type's name, with the names of its components."""
    text = re.sub(r"&\n", "", module.read_text())
    types = {}
    for name, body in re.findall(r"type, bind\(c\) :: (\w+)\n(.*?)end type", text, re.DOTALL):
        lists = re.findall(r":: (.*)", body)
        types[name] = [re.match(r"\s*(\w+)", part)[1] for part in ",".join(lists).split(",")]
    return types


def output_of(folder, name, source, *command):
    (folder / name).write_text(source)
    subprocess.run([*command, name, "-o", "program"], cwd=folder, check=True)
    return subprocess.check_output(folder / "program", text=True).split()


@pytest.mark.parametrize(
    "stem", ["include/solverbench/plugin", "kernels/include/solverbench/kernels"]
)
def test_every_field_has_the_same_place_and_size(tmp_path, stem):
    if not shutil.which("gfortran"):
        pytest.skip("no gfortran")
    module = ROOT / f"{stem}.f90"
    types = types_in(module)
    assert len(types) >= 3
    c = [f'#include "{ROOT / stem}.h"', "#include <stddef.h>", "#include <stdio.h>", "int main() {"]
    fortran = [f"use solverbench_{module.stem}"]
    fortran += [f"type({name}), target :: the_{name}" for name in types]
    for name, fields in types.items():
        struct = f"struct {C_NAMES.get(name, name)}"
        c.append(f'printf("{name} %zu ", sizeof({struct}));')
        fortran.append(f"print *, '{name}', c_sizeof(the_{name})")
        for field in fields:
            size = f"sizeof((({struct}*)0)->{field})"
            c.append(f'printf("{field} %zu %zu ", offsetof({struct}, {field}), {size});')
            part = f"the_{name}%{field}"
            fortran.append(f"print *, '{field}', loc({part}) - loc(the_{name}), sizeof({part})")
    in_c = output_of(tmp_path, "main.c", "\n".join([*c, "}"]), "cc")
    # The program calls none of the module's procedures, so it needs no library.
    unused = ("-ffunction-sections", "-Wl,--gc-sections")
    compile_fortran = ("gfortran", "-ffree-line-length-none", *unused, module)
    assert output_of(tmp_path, "main.f90", "\n".join([*fortran, "end"]), *compile_fortran) == in_c
