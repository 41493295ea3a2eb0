connection: "warehouse"
include: "*.view.lkml"

explore: docks {}
