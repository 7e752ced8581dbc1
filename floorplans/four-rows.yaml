# Four rows of ten bayed racks around two hot aisles. A tray runs over each row, and one across each end.
units: m
rack: {height_u: 48, width: 0.6, depth: 1.2, height: 2.3, power_kw: 44, weight_kg: 1200, bayed: true}
rooms:
  - {name: Hall 1, outline: [[0, 0], [12, 0], [12, 15], [0, 15]]}
rows: # `at` is the centre of the row's first rack
  - {name: A, at: [3.3, 3.0], direction: east, front: south, racks: 10}
  - {name: B, at: [3.3, 5.6], direction: east, front: north, racks: 10}
  - {name: C, at: [3.3, 9.0], direction: east, front: south, racks: 10}
  - {name: D, at: [3.3, 11.6], direction: east, front: north, racks: 10}
trays:
  - {name: TA, path: [[1.8, 3.0], [10.2, 3.0]], height: 2.7, width: 300 mm, depth: 100 mm}
  - {name: TB, path: [[1.8, 5.6], [10.2, 5.6]], height: 2.7, width: 300 mm, depth: 100 mm}
  - {name: TC, path: [[1.8, 9.0], [10.2, 9.0]], height: 2.7, width: 300 mm, depth: 100 mm}
  - {name: TD, path: [[1.8, 11.6], [10.2, 11.6]], height: 2.7, width: 300 mm, depth: 100 mm}
  - {name: WEST, path: [[1.8, 3.0], [1.8, 11.6]], height: 2.7, width: 450 mm, depth: 100 mm}
  - {name: EAST, path: [[10.2, 3.0], [10.2, 11.6]], height: 2.7, width: 450 mm, depth: 100 mm}
obstacles:
  - {name: Column, outline: [[5.7, 7.0], [6.3, 7.0], [6.3, 7.6], [5.7, 7.6]]}
