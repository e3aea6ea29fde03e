title: Federated sites

layouts:
  FederatedInit:
    fields: ["data_type: operand", "addresses: operand", "ranges: operand", "local?: operand", "out: result"]

opcodes:
  - {opcode: "fedinit", type: Init, layout: FederatedInit, exec: FED, effects: true,
    doc: A matrix or frame whose parts stay at their sites.}
