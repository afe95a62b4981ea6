// The site's integer, or list of such.
class NestedInteger {
public:
    NestedInteger() = default;
    NestedInteger(int value) : value(value), is_integer(true) {}

    bool isInteger() const { return is_integer; }
    int getInteger() const { return value; }
    void setInteger(int integer) { *this = NestedInteger(integer); }
    const vector<NestedInteger>& getList() const { return list; }
    vector<NestedInteger>& getList() { return list; }

    void add(const NestedInteger& item) {
        is_integer = false;
        list.push_back(item);
    }

private:
    vector<NestedInteger> list;
    int value = 0;
    bool is_integer = false;
};
