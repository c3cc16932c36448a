<?xml version="1.0" encoding="UTF-8"?>
<channel name="xfwm4" version="1.0">
  <property name="general" type="empty">
    <property name="theme" type="string" value="Arc-Darker"/>
    <property name="title_font" type="string" value="Noto Sans Bold 10"/>
    <property name="button_layout" type="string" value="O|HMC"/>
    <property name="use_compositing" type="bool" value="false"/>
    <property name="workspace_count" type="int" value="1"/>
    <property name="placement_ratio" type="int" value="100"/>
    <!-- Alt with a click or the wheel belongs to the application. -->
    <property name="easy_click" type="string" value="Super"/>
    <property name="mousewheel_rollup" type="bool" value="false"/>
  </property>
</channel>
