<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<p:presentation xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main">
<p:sldMasterIdLst><p:sldMasterId id="{{ master_id }}" r:id="{{ master }}"/></p:sldMasterIdLst>
<p:notesMasterIdLst><p:notesMasterId r:id="{{ notes }}"/></p:notesMasterIdLst>
<p:sldIdLst>{% for link in slides %}<p:sldId id="{{ loop.index + 255 }}" r:id="{{ link }}"/>{% endfor %}</p:sldIdLst>
<p:sldSz cx="{{ page.width }}" cy="{{ page.height }}"/>
<p:notesSz cx="6858000" cy="9144000"/>
</p:presentation>
