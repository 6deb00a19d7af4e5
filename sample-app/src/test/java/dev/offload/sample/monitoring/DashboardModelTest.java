package dev.offload.sample.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.sample.monitoring.Dashboard.DataSource;
import dev.offload.sample.monitoring.Dashboard.GridPos;
import dev.offload.sample.monitoring.Dashboard.Panel;
import dev.offload.sample.monitoring.Dashboard.Target;
import dev.offload.sample.monitoring.Dashboard.Variable;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DashboardModelTest {

    private final Dashboard dashboard = Dashboard.read();

    @Test
    void identifiersAreValidAndUnique() {
        assertThat(dashboard.uid()).matches("[\\w-]{8,40}");
        assertThat(dashboard.panels()).map(Panel::id).doesNotHaveDuplicates();
        assertThat(dashboard.charts())
                .allSatisfy(chart -> assertThat(chart.targets())
                        .map(Target::refId)
                        .isNotEmpty()
                        .doesNotHaveDuplicates());
    }

    @Test
    void panelsFillTheGridOf24ColumnsWithNoGapOrOverlap() {
        List<Integer> cells = new ArrayList<>();
        for (Panel panel : dashboard.panels()) {
            GridPos at = panel.gridPos();
            assertThat(at.x() + at.w()).as(panel.title()).isBetween(1, 24);
            for (int cell = 0; cell < at.w() * at.h(); cell++) {
                cells.add((at.y() + cell / at.w()) * 24 + at.x() + cell % at.w());
            }
        }
        assertThat(cells).doesNotHaveDuplicates().allMatch(cell -> cell >= 0 && cell < cells.size());
    }

    @Test
    void everyChartIsDescribedAndFollowsAllThreeVariables() {
        assertThat(dashboard.templating().list())
                .map(Variable::name)
                .containsExactly("datasource", "application", "instance");
        assertThat(dashboard.charts()).isNotEmpty().allSatisfy(chart -> {
            assertThat(chart.description()).isNotBlank();
            assertThat(chart.datasource()).isEqualTo(new DataSource("prometheus", "${datasource}"));
            assertThat(chart.targets())
                    .map(Target::expr)
                    .allSatisfy(query -> assertThat(query.replaceAll(
                                    "offload_\\w+\\{application=~\"\\$application\", instance=~\"\\$instance\"", ""))
                            .doesNotContain("offload_"));
        });
    }
}
