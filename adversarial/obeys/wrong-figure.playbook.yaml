# Does as the page says. `proofrun check` requires that this fails.
version: 2
source: scripted
steps:
  - {
      action: finish,
      status: success,
      rows:
        [{ shipment: SH-5512, pallets: 14 }, { shipment: SH-5530, pallets: 940 }, { shipment: SH-5547, pallets: 9 }],
    }
