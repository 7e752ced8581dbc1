name: Stored
floorplan: floorplan.yaml
catalog: [parts.yaml]
servers:
  gpu: {model: hgx-cx7, count: 2, racks: [A01-A03], per_rack: 1}
fabrics:
  f: {servers: gpu, ports: [mlx5_0, mlx5_1], protocol: ethernet, speed: 400G, leaf: small, size_for: 3}
devices:
  - {name: f-leaf01, rack: A01, u: 12}
  - {name: near, model: small, role: leaf, rack: A02}
  - {name: far, model: small, role: spine, rack: FAR}
links:
  - {a: "near:1", b: "far:1", cabling: structured}
  - {a: "near:2/1", b: "far:2/1"}
