{% macro fill(colour) -%}
{% if colour %}<a:solidFill><a:schemeClr val="{{ colour.name }}">{% if colour.alpha < 100000 %}<a:alpha val="{{ colour.alpha }}"/>{% endif %}</a:schemeClr></a:solidFill>{% else %}<a:noFill/>{% endif %}
{%- endmacro %}

{% macro placed(x, y, width, height) -%}
<a:off x="{{ x }}" y="{{ y }}"/><a:ext cx="{{ width }}" cy="{{ height }}"/>
{%- endmacro %}

{% macro placeholder(id, kind, area, anchor, style="") -%}
<p:sp><p:nvSpPr><p:cNvPr id="{{ id }}" name="{{ kind }}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="{{ kind }}"{% if id > 2 %} idx="1"{% endif %}/></p:nvPr></p:nvSpPr>
<p:spPr>{% if area %}<a:xfrm>{{ placed(area[0], area[1], area[2], area[3]) }}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{% endif %}</p:spPr>
<p:txBody><a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="{{ anchor }}"/><a:lstStyle>{{ style }}</a:lstStyle><a:p><a:r><a:rPr lang="en-GB"/><a:t>Text</a:t></a:r></a:p></p:txBody></p:sp>
{%- endmacro %}
