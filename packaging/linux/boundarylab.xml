<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-boundarylab-project">
    <comment>Boundary Lab project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="boundarylab"/>
    <glob pattern="*.blab"/>
  </mime-type>
</mime-info>
