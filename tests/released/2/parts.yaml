models:
  small:
    height_u: 1
    weight_kg: 9
    watts: 300
    cages: [{numbers: 1-4, form: finned OSFP 8x100G, protocols: ethernet, ports: {1: "{cage}", 2: "{cage}/{share}"}}]
modules:
  MMS4X00-NM: {price: 1000}
