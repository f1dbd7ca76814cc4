<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{%- from "parts.xml" import fill, placed %}
{%- macro at(frame) %}{{ placed(frame.x, frame.y, frame.width, frame.height) }}{% endmacro %}
{#- A placeholder keeps its layout's colour, font and alignment. #}
{%- macro paragraphs(text, is_placeholder=false) %}
{%- for paragraph in text.paragraphs %}
<a:p>{% if not is_placeholder %}<a:pPr{% if paragraph.is_bullet %} marL="{{ text.indent }}" indent="-{{ text.indent }}"{% endif %} algn="{{ text.align }}"><a:lnSpc><a:spcPts val="{{ text.line }}"/></a:lnSpc><a:spcBef><a:spcPts val="{{ 0 if loop.first else text.spacing }}"/></a:spcBef>
{%- if paragraph.is_bullet %}<a:buClr><a:schemeClr val="accent1"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="•"/>{% else %}<a:buNone/>{% endif %}</a:pPr>
{%- elif not loop.first %}<a:pPr><a:spcBef><a:spcPts val="{{ text.spacing }}"/></a:spcBef></a:pPr>{% endif %}
{%- for run in paragraph.runs -%}
<a:r><a:rPr lang="en-GB" sz="{{ run.size }}"{% if is_placeholder %}/>{% else %} b="{{ 1 if run.is_bold else 0 }}">{{ fill(run.colour) }}<a:latin typeface="+mn-lt"/></a:rPr>{% endif %}<a:t>{{ run.text }}</a:t></a:r>
{%- else %}<a:endParaRPr lang="en-GB" sz="1000"/>
{%- endfor %}</a:p>
{%- else %}<a:p/>
{%- endfor %}
{%- endmacro %}
<p:sld xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main">
<p:cSld><p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>
{%- for shape in shapes %}
{%- if shape.geometry == "picture" %}
<p:pic><p:nvPicPr><p:cNvPr id="{{ loop.index + 1 }}" name="Illustration" descr="An illustration by an image model"/><p:cNvPicPr/><p:nvPr/></p:nvPicPr>
<p:blipFill><a:blip r:embed="{{ shape.link }}"/><a:srcRect l="{{ shape.crop_sides }}" t="{{ shape.crop_ends }}" r="{{ shape.crop_sides }}" b="{{ shape.crop_ends }}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>
<p:spPr><a:xfrm>{{ at(shape.frame) }}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>
{%- elif shape.geometry in ["chart", "table"] %}
<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="{{ loop.index + 1 }}" name="{{ shape.geometry | capitalize }}" descr="{{ shape.description }}"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>
<p:xfrm>{{ at(shape.frame) }}</p:xfrm><a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/{{ shape.geometry }}">
{%- if shape.geometry == "chart" %}<c:chart xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" r:id="{{ shape.link }}"/>
{%- else %}<a:tbl><a:tblPr firstRow="1"/><a:tblGrid>{% for cell in shape.rows[0] %}<a:gridCol w="{{ cell.frame.width }}"/>{% endfor %}</a:tblGrid>
{%- for row in shape.rows %}{% set place = loop.index %}
<a:tr h="{{ row[0].frame.height }}">{% for cell in row %}<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{{ paragraphs(cell.text) }}</a:txBody>
<a:tcPr marL="{{ cell.padding }}" marR="{{ cell.padding }}" marT="{{ cell.padding }}" marB="{{ cell.padding }}" anchor="ctr"><a:lnL w="0"><a:noFill/></a:lnL><a:lnR w="0"><a:noFill/></a:lnR>
<a:lnT w="{{ 19050 if place == 2 else 7620 }}">{{ fill(none if place == 1 else primary if place == 2 else rule) }}</a:lnT><a:lnB w="{{ 19050 if place == 1 else 7620 }}">{{ fill(primary if place == 1 else rule) }}</a:lnB><a:noFill/></a:tcPr></a:tc>{% endfor %}</a:tr>
{%- endfor %}</a:tbl>
{%- endif %}</a:graphicData></a:graphic></p:graphicFrame>
{%- else %}
{%- set kind = ("ctrTitle" if is_cover and subtitle_index is not none else "title") if shape.role == "title" else "subTitle" if shape.role == "subtitle" else "" %}
<p:sp><p:nvSpPr><p:cNvPr id="{{ loop.index + 1 }}" name="{% if kind %}{{ shape.role | capitalize }}{% else %}Shape {{ loop.index }}{% endif %}"/>
{%- if kind %}<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="{{ kind }}"{% if kind == "subTitle" %} idx="{{ subtitle_index or 1 }}"{% endif %}/></p:nvPr>{% else %}<p:cNvSpPr/><p:nvPr/>{% endif -%}
</p:nvSpPr>
<p:spPr><a:xfrm>{{ at(shape.frame) }}</a:xfrm><a:prstGeom prst="{{ shape.geometry }}"><a:avLst>
{%- if shape.geometry == "homePlate" %}<a:gd name="adj" fmla="val {{ shape.tip }}"/>
{%- elif shape.geometry != "rect" %}<a:gd name="adj1" fmla="val 0"/><a:gd name="adj2" fmla="val 100000"/>{% endif -%}
</a:avLst></a:prstGeom>{% if not kind %}{{ fill(shape.fill) }}<a:ln><a:noFill/></a:ln>{% endif %}</p:spPr>
{%- if shape.text %}
<p:txBody><a:bodyPr wrap="square" lIns="{{ shape.padding }}" tIns="{{ shape.padding }}" rIns="{{ shape.padding }}" bIns="{{ shape.padding }}"{% if kind %}><a:normAutofit/>{% else %} anchor="{{ shape.text.anchor }}"><a:noAutofit/>{% endif %}</a:bodyPr><a:lstStyle/>
{{- paragraphs(shape.text, kind) }}
</p:txBody>
{%- endif %}</p:sp>
{%- endif %}
{%- endfor %}
</p:spTree></p:cSld>
<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>
</p:sld>
