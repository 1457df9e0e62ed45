<?xml version="1.0" encoding="UTF-8"?>
<!-- The model formats that shared-mime-info does not know. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-ply">
    <comment>PLY 3D model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/x-off">
    <comment>OFF 3D model</comment>
    <glob pattern="*.off"/>
  </mime-type>
  <mime-type type="model/x-vox">
    <comment>MagicaVoxel model</comment>
    <glob pattern="*.vox"/>
    <magic><match type="string" offset="0" value="VOX "/></magic>
  </mime-type>
</mime-info>
