<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="Briefwire"><a:themeElements>
<a:clrScheme name="Briefwire">
{%- for name, colour in [["dk1", ink], ["lt1", "FFFFFF"], ["dk2", "757575"], ["lt2", "E3F2FD"], ["accent1", accent], ["accent2", second_accent], ["accent3", "8AB4F8"], ["accent4", "4CAF50"], ["accent5", "FF9800"], ["accent6", "F44336"], ["hlink", "2265C0"], ["folHlink", "757575"]] %}
<a:{{ name }}><a:srgbClr val="{{ colour }}"/></a:{{ name }}>
{%- endfor %}
</a:clrScheme>
<a:fontScheme name="Briefwire">
{%- for kind in ["major", "minor"] %}
<a:{{ kind }}Font><a:latin typeface="{{ heading_font if kind == "major" else body_font }}"/><a:ea typeface=""/><a:cs typeface=""/></a:{{ kind }}Font>
{%- endfor %}
</a:fontScheme>
<a:fmtScheme name="Briefwire">
<a:fillStyleLst>{% for _ in range(3) %}<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>{% endfor %}</a:fillStyleLst>
<a:lnStyleLst>{% for _ in range(3) %}<a:ln w="9525"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>{% endfor %}</a:lnStyleLst>
<a:effectStyleLst>{% for _ in range(3) %}<a:effectStyle><a:effectLst/></a:effectStyle>{% endfor %}</a:effectStyleLst>
<a:bgFillStyleLst>{% for _ in range(3) %}<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>{% endfor %}</a:bgFillStyleLst>
</a:fmtScheme>
</a:themeElements></a:theme>
