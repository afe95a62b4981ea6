import java.util.ArrayList;
import java.util.List;

/** The site's integer, or list of such. */
public class NestedInteger {
    private final List<NestedInteger> list = new ArrayList<>();
    private Integer value;

    public NestedInteger() {}

    public NestedInteger(int value) {
        this.value = value;
    }

    public boolean isInteger() {
        return value != null;
    }

    public Integer getInteger() {
        return value;
    }

    public void setInteger(int value) {
        this.value = value;
        list.clear();
    }

    public void add(NestedInteger item) {
        value = null;
        list.add(item);
    }

    public List<NestedInteger> getList() {
        return list;
    }
}
