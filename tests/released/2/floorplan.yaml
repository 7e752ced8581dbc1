rows: [{name: A, at: [0, 0], racks: 3}]
racks: [{name: FAR, at: [70, 0]}]
trays: [{name: T, path: [[0, 0], [70, 0]], height: 2.8}]
