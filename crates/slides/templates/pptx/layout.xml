<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{%- from "parts.xml" import placeholder %}
{%- set reversed %}<a:lvl1pPr marL="0" indent="0" algn="l"><a:buNone/><a:defRPr><a:solidFill><a:schemeClr val="{{ "bg1" if is_dark else "tx1" }}"/></a:solidFill></a:defRPr></a:lvl1pPr>{% endset %}
<p:sldLayout xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" type="{{ "title" if is_cover else "titleOnly" }}" preserve="1">
<p:cSld name="{{ "Cover" if is_cover else "Title only" }}">{% if is_cover %}<p:bg><p:bgPr><a:solidFill><a:schemeClr val="accent1"/></a:solidFill><a:effectLst/></p:bgPr></p:bg>{% endif %}
<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>
{% if is_cover %}{{ placeholder(2, "ctrTitle", title, "ctr", reversed) }}{{ placeholder(3, "subTitle", body, "t", reversed) }}{% else %}{{ placeholder(2, "title", none, "ctr") }}{% endif %}
</p:spTree></p:cSld>
<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>
</p:sldLayout>
