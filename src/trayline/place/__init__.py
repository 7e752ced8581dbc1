"""Which rack and unit each device gets: leaves in the middle of their servers' row, spines gathered between them."""

from trayline.model.catalog import Catalog
from trayline.model.design import Role
from trayline.model.errors import InputError
from trayline.model.floorplan import Floorplan
from trayline.model.netlist import Netlist
from trayline.model.plan import Placed
from trayline.place.hall import Hall
from trayline.place.needs import needs
from trayline.place.servers import Packing, place_servers
from trayline.place.switches import Distance, place_switches


def place(
    netlist: Netlist, floorplan: Floorplan, catalog: Catalog, distance: Distance, allowance: float
) -> tuple[Placed, ...]:
    """Place every device, as roomily as the hall permits.

    `allowance` scales what is set aside for modules, cables and panels, which are not chosen yet.
    """
    wanted = needs(netlist, catalog, allowance)
    loose = [device for device in netlist.others if device.rack is None]
    for packing in Packing:
        hall = Hall(floorplan.racks, wanted)
        hall.pin(netlist.devices)
        try:
            place_servers(hall, netlist.groups, loose, packing)
            place_switches(hall, sorted(loose, key=lambda device: device.role is not Role.LEAF), netlist.nets, distance)
        except InputError:
            if packing is Packing.SHARED:
                raise
        else:
            break
    return hall.settle(netlist.devices)
