package io.jenkins.plugins.gitopsapply.argocd.check;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The five-field cron dialect of Argo CD's sync windows, in which Sunday is only 0 and there is no {@code @daily}. */
@Restricted(NoExternalUse.class)
public final class CronSchedule {
    private static final Pattern RANGE = Pattern.compile("(?:[*?]|(\\w+)(?:-(\\w+))?)(?:/0*([1-9]\\d{0,8}))?");
    private static final Pattern ZONE = Pattern.compile("^(?:CRON_)?TZ=(\\S+) ");
    private static final List<Column> COLUMNS = List.of(
            new Column(0, 59, List.of()),
            new Column(0, 23, List.of()),
            new Column(1, 31, List.of()),
            new Column(
                    1, 12, List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")),
            new Column(0, 6, List.of("sun", "mon", "tue", "wed", "thu", "fri", "sat")));

    /** Marks a column written as a star. Only where neither day column is does either of them suffice. */
    private static final int ANY = 63;

    private CronSchedule() {}

    static boolean isValid(String schedule) {
        return parse(schedule).isPresent();
    }

    /** The minutes that it names after {@code from} and not after {@code to}, in order. Its zone is UTC unless it names one. */
    public static Stream<Instant> firings(String schedule, Instant from, Instant to) {
        ZoneId zone = ZONE.matcher(schedule)
                .results()
                .map(prefix -> prefix.group(1))
                .filter(ZoneId.getAvailableZoneIds()::contains)
                .map(ZoneId::of)
                .findFirst()
                .orElse(ZoneOffset.UTC);
        Instant first = from.truncatedTo(ChronoUnit.MINUTES).plusSeconds(60);
        return parse(schedule)
                .map(fields -> Stream.iterate(first, minute -> !minute.isAfter(to), minute -> minute.plusSeconds(60))
                        .filter(minute -> fires(fields, minute.atZone(zone))))
                .orElseGet(Stream::empty);
    }

    private static boolean fires(List<BitSet> fields, ZonedDateTime time) {
        boolean date = fields.get(2).get(time.getDayOfMonth());
        boolean weekday = fields.get(4).get(time.getDayOfWeek().getValue() % 7);
        boolean starred = fields.get(2).get(ANY) || fields.get(4).get(ANY);
        boolean day = starred ? date && weekday : date || weekday;
        return day
                && fields.get(0).get(time.getMinute())
                && fields.get(1).get(time.getHour())
                && fields.get(3).get(time.getMonthValue());
    }

    /** The values of each column. */
    private static Optional<List<BitSet>> parse(String schedule) {
        String[] fields = ZONE.matcher(schedule)
                .replaceFirst("")
                .strip()
                .toLowerCase(Locale.ROOT)
                .split("\\s+", -1);
        List<BitSet> values = Stream.generate(BitSet::new).limit(COLUMNS.size()).toList();
        boolean valid = fields.length == COLUMNS.size()
                && IntStream.range(0, fields.length)
                        .allMatch(i -> Stream.of(fields[i].split(",", -1))
                                .allMatch(range -> COLUMNS.get(i).add(range, values.get(i))));
        return valid ? Optional.of(values) : Optional.empty();
    }

    private record Column(int least, int most, List<String> names) {
        /** Returns false for a range that is not valid. */
        boolean add(String range, BitSet values) {
            Matcher parts = RANGE.matcher(range);
            if (!parts.matches()) {
                return false;
            }
            boolean any = parts.group(1) == null;
            int step = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
            int from = any ? least : value(parts.group(1));
            int to = parts.group(2) != null ? value(parts.group(2)) : any || parts.group(3) != null ? most : from;
            if (from < least || to < from || most < to) {
                return false;
            }
            IntStream.iterate(from, i -> i <= to, i -> i + step).forEach(values::set);
            if (any && step == 1) {
                values.set(ANY);
            }
            return true;
        }

        private int value(String text) {
            return text.matches("\\d{1,9}")
                    ? Integer.parseInt(text)
                    : names.contains(text) ? least + names.indexOf(text) : -1;
        }
    }
}
