# What the reports need besides their sources, which are part of the command.
find_package(pugixml REQUIRED)
target_link_libraries(stridewise_command PRIVATE pugixml::pugixml)
