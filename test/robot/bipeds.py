"""Made-up humanoids as URDF, with names that say nothing."""

import numpy as np

BOX_CORNERS = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]


def biped_urdf(folder, seed=0, foot="box", fingers=0):
    """The file, and the joints that are its left hip, knee, shoulder and elbow."""
    rng, parts, roles = np.random.default_rng(seed), [], {}
    size = rng.uniform(0.8, 1.1)

    def numbers(values):
        return " ".join(f"{size * value:.5f}" for value in values)

    def link(parent, offset, axis, mass=0.5, shape="", centre=(0, 0, 0), role=None, effort=100):
        name, origin = f"part{len(parts)}", f'<origin xyz="{numbers(centre)}"/>'
        moments = " ".join(f'i{a}="{0.004 * mass * (a[0] == a[1])}"' for a in ("xx", "yy", "zz", "xy", "xz", "yz"))
        collision = f"<collision>{origin}<geometry>{shape}</geometry></collision>" if shape else ""
        visual = '<visual><geometry><mesh filename="package://biped/absent.dae"/></geometry></visual>'
        inertial = f'<inertial>{origin}<mass value="{mass}"/><inertia {moments}/></inertial>'
        text = f'<link name="{name}">{inertial}{collision}{visual}</link>'
        if parent:
            low, high = (0, 2.4) if role == "knee" else (-2, 2)
            text += (
                f'<joint name="j{len(parts)}" type="revolute"><parent link="{parent}"/><child link="{name}"/>'
                f'<origin xyz="{numbers(offset)}"/><axis xyz="{" ".join(str(int(a == axis)) for a in "xyz")}"/>'
                f'<limit lower="{low}" upper="{high}" effort="{effort}" velocity="25"/></joint>'
            )
            roles.setdefault(role, f"j{len(parts)}")
        parts.append(text)
        return name

    def ball(radius):
        return f'<sphere radius="{radius * size}"/>'

    sole = np.array([0.2, 0.08, 0.03])
    (folder / "meshes").mkdir(exist_ok=True)
    corners = "".join(f"v {numbers(sole * corner / 2)}\n" for corner in BOX_CORNERS)
    (folder / "meshes" / "foot.obj").write_text(corners + "f 1 2 3\nf 2 4 3\nf 5 7 6\nf 6 7 8\nf 1 5 2\nf 3 4 7\n")
    shapes = {"box": f'<box size="{numbers(sole)}"/>', "mesh": '<mesh filename="package://biped/meshes/foot.obj"/>'}
    thigh, shank, arm = rng.uniform(0.33, 0.4, 3) * (1, 1, 0.7)
    hip_axes = rng.permutation(list("xyz"))

    pelvis = link(None, None, None, 5, ball(0.07))
    chest = link(pelvis, (0, 0, 0.1), "z", 10, ball(0.1), (0, 0, 0.2))
    link(chest, (0, 0, 0.4), "z", 1, ball(0.08), (0, 0, 0.1), "neck", effort=10)
    for sign in (1, -1):
        part = link(link(pelvis, (0, 0.1 * sign, -0.05), hip_axes[0], role="hip"), (0, 0, 0), hip_axes[1])
        part = link(part, (0, 0, 0), hip_axes[2], 3, ball(0.05), (0, 0, -thigh / 2))
        part = link(part, (0, 0, -thigh), "y", 2, ball(0.04), (0, 0, -shank / 2), "knee", effort=140)
        part = link(part, (0, 0, -shank), "y", 0.2, effort=50)
        link(part, (0, 0, 0), "x", 0.7, shapes[foot], (0.04, 0, -0.04), effort=50)
        part = link(chest, (0, 0.2 * sign, 0.32), "y", role="shoulder", effort=25)
        part = link(part, (0, 0, 0), "x", 1, ball(0.03), (0, 0, -arm / 2), effort=25)
        hand = link(part, (0, 0, -arm), "y", 0.6, ball(0.03), (0, 0, -arm), "elbow", effort=25)
        for finger in range(fingers):
            link(hand, (0.01 * finger, 0, -arm - 0.03), "x", 0.01, effort=1)
    (folder / "urdf").mkdir(exist_ok=True)
    path = folder / "urdf" / "biped.urdf"
    path.write_text(f'<?xml version="1.0"?>\n<robot name="biped">\n{"".join(parts)}\n</robot>\n')
    return path, roles
