<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{%- macro placed(frame) -%}
<a:xfrm><a:off x="{{ frame.x }}" y="{{ frame.y }}"/><a:ext cx="{{ frame.width }}" cy="{{ frame.height }}"/></a:xfrm>
{%- endmacro %}
<p:sld xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main">
<p:cSld><p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>
{%- for shape in shapes %}
{%- if shape.geometry == "picture" %}
<p:pic><p:nvPicPr><p:cNvPr id="{{ loop.index + 1 }}" name="Illustration" descr="An illustration by an image model"/><p:cNvPicPr/><p:nvPr/></p:nvPicPr>
<p:blipFill><a:blip r:embed="rId3"/><a:srcRect l="{{ shape.crop_sides }}" t="{{ shape.crop_ends }}" r="{{ shape.crop_sides }}" b="{{ shape.crop_ends }}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>
<p:spPr>{{ placed(shape.frame) }}<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>
{%- else %}
<p:sp><p:nvSpPr><p:cNvPr id="{{ loop.index + 1 }}" name="{% if shape.is_title %}Title{% else %}Shape {{ loop.index }}{% endif %}"/>
{%- if shape.is_title %}<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="title"/></p:nvPr>{% else %}<p:cNvSpPr/><p:nvPr/>{% endif -%}
</p:nvSpPr>
<p:spPr>{{ placed(shape.frame) }}<a:prstGeom prst="{{ shape.geometry }}"><a:avLst>
{%- if shape.geometry == "homePlate" %}<a:gd name="adj" fmla="val {{ shape.tip }}"/>
{%- elif shape.geometry != "rect" %}<a:gd name="adj1" fmla="val 0"/><a:gd name="adj2" fmla="val 100000"/>{% endif -%}
</a:avLst></a:prstGeom>
{%- if shape.fill %}<a:solidFill><a:srgbClr val="{{ shape.fill }}"/></a:solidFill>{% else %}<a:noFill/>{% endif %}<a:ln><a:noFill/></a:ln></p:spPr>
{%- if shape.text %}
<p:txBody><a:bodyPr wrap="square" lIns="{{ shape.padding }}" tIns="{{ shape.padding }}" rIns="{{ shape.padding }}" bIns="{{ shape.padding }}" anchor="{{ "ctr" if shape.text.is_in_middle else "t" }}"><a:noAutofit/></a:bodyPr><a:lstStyle/>
{%- for paragraph in shape.text.paragraphs %}
<a:p><a:pPr{% if paragraph.is_bullet %} marL="{{ shape.text.indent }}" indent="-{{ shape.text.indent }}"{% endif %} algn="{{ "ctr" if shape.text.is_centred else "l" }}"><a:lnSpc><a:spcPts val="{{ shape.text.line }}"/></a:lnSpc><a:spcBef><a:spcPts val="{{ 0 if loop.first else shape.text.spacing }}"/></a:spcBef>
{%- if paragraph.is_bullet %}<a:buClr><a:schemeClr val="accent2"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="•"/>{% else %}<a:buNone/>{% endif %}</a:pPr>
{%- for run in paragraph.runs -%}
<a:r><a:rPr lang="en-GB" sz="{{ run.size }}" b="{{ 1 if run.is_bold else 0 }}"><a:solidFill><a:srgbClr val="{{ run.colour }}"/></a:solidFill><a:latin typeface="+mn-lt"/></a:rPr><a:t>{{ run.text }}</a:t></a:r>
{%- endfor %}</a:p>
{%- else %}<a:p/>
{%- endfor %}
</p:txBody>
{%- endif %}</p:sp>
{%- endif %}
{%- endfor %}
</p:spTree></p:cSld>
<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>
</p:sld>
