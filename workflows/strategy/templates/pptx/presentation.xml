<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<p:presentation xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main">
<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="rId1"/></p:sldMasterIdLst>
<p:notesMasterIdLst><p:notesMasterId r:id="rId2"/></p:notesMasterIdLst>
<p:sldIdLst>{% for number in numbers %}<p:sldId id="{{ number + 255 }}" r:id="rId{{ number + 3 }}"/>{% endfor %}</p:sldIdLst>
<p:sldSz cx="{{ page.width }}" cy="{{ page.height }}"/>
<p:notesSz cx="6858000" cy="9144000"/>
</p:presentation>
