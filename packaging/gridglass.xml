<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gridglass-trace">
    <comment>Gridglass trace</comment>
    <icon name="gridglass"/>
    <glob pattern="*.ggtrace"/>
    <magic>
      <match type="string" offset="0" value="GGTRACE\0"/>
    </magic>
  </mime-type>
</mime-info>
