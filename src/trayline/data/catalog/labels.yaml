# Sheets of labels. Each pair is [across, down].
label_stocks:
  avery-5160:
    source: three published templates agree
    sheet: [8.5 in, 11 in]
    label: [2.625 in, 1 in]
    grid: [3, 10]
    margin: [0.1875 in, 0.5 in]
    pitch: [2.75 in, 1 in]
  avery-l7160:
    source: three published templates agree within 0.1 mm
    sheet: [210 mm, 297 mm]
    label: [63.5 mm, 38.1 mm]
    grid: [3, 7]
    margin: [7.25 mm, 15.15 mm]
    pitch: [66 mm, 38.1 mm]
