void use_statics();

int main() {
    use_statics();
}
