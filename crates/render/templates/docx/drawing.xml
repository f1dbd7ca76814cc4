<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">
<wp:extent cx="5900000" cy="{{ 1900000 if chart.upright else 180000 + 260000 * (chart.groups | length) }}"/>
<wp:docPr id="{{ number }}" name="{{ chart.title }}" descr="{{ chart.alternative }}"/>
<a:graphic xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">
<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">
<c:chart xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" r:id="{{ link }}"/>
</a:graphicData>
</a:graphic>
</wp:inline></w:drawing></w:r>
