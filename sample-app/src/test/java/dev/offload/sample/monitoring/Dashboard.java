package dev.offload.sample.monitoring;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The part of Grafana's classic JSON model that the dashboard uses. Reading fails on any other field, type or
 * constant, all of which Grafana would ignore without a word.
 */
record Dashboard(
        String uid,
        String title,
        String description,
        List<String> tags,
        int schemaVersion,
        boolean editable,
        int graphTooltip,
        String refresh,
        TimeRange time,
        Listed<Object> annotations,
        Listed<Variable> templating,
        List<Panel> panels) {

    static final Path FILE = Path.of("..", "monitoring", "dashboard.json");

    static Dashboard read() {
        return JsonMapper.builder()
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .build()
                .readValue(FILE, Dashboard.class);
    }

    /** The panels that are not rows. */
    List<Panel> charts() {
        return panels.stream().filter(panel -> panel.type != PanelType.row).toList();
    }

    record TimeRange(String from, String to) {}

    record Listed<T>(List<T> list) {}

    record DataSource(String type, String uid) {}

    enum VariableType {
        datasource,
        query
    }

    record Variable(
            VariableType type,
            String name,
            String label,
            DataSource datasource,
            String query,
            Integer refresh,
            Integer sort,
            Boolean multi,
            Boolean includeAll,
            String allValue,
            Option current) {}

    record Option(String text, String value) {}

    enum PanelType {
        row,
        stat,
        table,
        timeseries
    }

    record Panel(
            int id,
            PanelType type,
            String title,
            String description,
            GridPos gridPos,
            Boolean collapsed,
            List<Panel> panels,
            DataSource datasource,
            List<Target> targets,
            Integer maxDataPoints,
            FieldConfig fieldConfig,
            List<Transformation> transformations,
            Map<String, Object> options) {}

    record GridPos(int h, int w, int x, int y) {}

    record Target(String refId, String expr, boolean instant, boolean range, String legendFormat, String format) {}

    record FieldConfig(Field defaults, List<Object> overrides) {}

    record Field(String unit, Double min, Color color, Thresholds thresholds, Map<String, Object> custom) {}

    record Color(String mode) {}

    record Thresholds(String mode, List<Step> steps) {}

    record Step(String color, Double value) {}

    record Transformation(String id, Map<String, Object> options) {}
}
